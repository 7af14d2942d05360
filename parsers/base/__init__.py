"""What every parser starts from: pages of text out of bytes, the pod in a path, timestamps, values and limits."""
