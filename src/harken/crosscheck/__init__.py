"""What users complain of, beside what the app's policy says."""
