"""What `forensics review` says about a fleet. Its JSON form is public."""
