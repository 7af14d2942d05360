"""Puts the rows that the queries give into words: the verdict, the findings and their fixes."""
