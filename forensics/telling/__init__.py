"""Tells people of an incident, once: in their chat, and on their commit."""
