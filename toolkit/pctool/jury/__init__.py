"""What several commands do with a problem's programs: validate, generate, agree and check."""
