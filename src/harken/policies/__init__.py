"""Privacy policies: sentences, the codebook, coding and versions."""
