"""Runs the queries over a store and assembles the explanation."""
