"""Programs that make the numbers which Plywise ships. Run them from the root of the checkout."""
