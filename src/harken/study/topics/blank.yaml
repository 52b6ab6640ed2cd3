# The entries below are examples. Replace them with your topic's.
name: $name

# Shown to annotators. Say where the line is, and name the near misses.
guidance: |
  Yes: whether people with a disability can use the app.
  No: "accessible" in the sense of available.

# A concept is one word. Themes form within concepts, so five to fifteen work well.
concepts:
  vision:
    # Whole words or phrases; * stands for any ending. They only start the search.
    keywords: [blind, screen reader*, talkback, voiceover]
    # Short, plain statements that follow from a review about the concept.
    hypotheses:
      - The app is hard to use for blind people.
      - The app works with a screen reader.
  hearing:
    keywords: [deaf, hard of hearing, caption*]
    hypotheses:
      - Someone needs captions.
