version: 1
title: Small models
# Made up for this example. Choose your own, and keep it from students.
secret: an example that everyone can read
exercises:
  - 01-small-models/encode-words.py
  - 01-small-models/heads-by-name.py
  - 01-small-models/hide-scores.py
  - 01-small-models/earlier-places.py
  - 01-small-models/any-best.py
  - 01-small-models/round-through.py
  - 01-small-models/cube-backward.py
  - 01-small-models/own-dropout.py
  - 01-small-models/descend-once.py
  - {file: 01-small-models/mend-classifier.py, points: 2}
