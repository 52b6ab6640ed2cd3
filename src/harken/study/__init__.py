"""People in the loop: sampling, exemplars, active learning, agreement and evaluation."""
