"""Files, folders and archives into a store."""
