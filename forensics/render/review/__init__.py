"""A review as text, Markdown and a page."""
