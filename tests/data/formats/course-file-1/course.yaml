version: 1
lessons:
  - memory-layout
  - my-first-lesson
  - broadcasting
  - slices
hide: [slices]
