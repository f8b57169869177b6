"""What print means: its values, doses, allergens and roles, and when it may be quoted."""
