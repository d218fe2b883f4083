"""The contract as Cycles node groups and materials."""
