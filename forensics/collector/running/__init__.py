"""Puts watches, logs and a store together, as the `collect` service or as one quick look."""
