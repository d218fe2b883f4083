"""The game's file formats and names: its JSON, PNGs, attribute trees and typed fields."""
