"""A small path tracer of the contract, kept as an oracle for the node groups, with which it shares no shading code.

It takes the same resolved faces as Cycles does, and works in the game's axes. Clarity comes before speed.
"""
