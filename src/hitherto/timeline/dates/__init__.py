"""Time words, read as bounds. A phrase keeps its precision; an unknown one gives no date."""
