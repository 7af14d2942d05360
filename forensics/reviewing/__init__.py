"""Works out a review: what waiting cost, what capacity would do, and what the settings invite."""
