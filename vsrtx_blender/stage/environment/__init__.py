"""Sky, weather and water."""
