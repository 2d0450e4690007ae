"""Speech classifiers for unheard speakers: convert to several voices, classify each, vote."""
