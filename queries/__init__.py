"""The SQL that gives stored rows their meaning."""
