version: 1
title: Views and broadcasting

# Hidden inputs derive from this. `tensor-tutor homework new` makes one of your own.
secret: an example, and so no secret

exercises:
  - {id: column-view, points: 2}
  - {id: row-normalize, points: 3}
  - {id: flatten-batch, points: 3}
  - {file: last-rows.yaml, points: 2}
