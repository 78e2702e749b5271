"""One adapter for each kind of foreign bot. Each is a `Player` in a process of its own."""
