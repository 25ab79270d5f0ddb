version: 2
function: clock_hours
kind: fix
difficulty: medium

title:
  en: Minus two o'clock
  zh: 负两点
prompt:
  en: |
    `clock_hours(hours, shift)` should move some hours to another time zone, and return hours from
    0 to 23. Going west, with a negative `shift`, it sometimes says that the time is −2. Fix it.
  zh: |
    `clock_hours(hours, shift)` 应把一组钟点换算到另一个时区，结果在 0 到 23 之间。可是往西换算（`shift` 为负）时，它有时会说现在是 −2 点。请修好它。
starter: &bug |
  import torch

  def clock_hours(hours, shift):
      return (hours + shift).fmod(24)

sizes: {n: 2..8}
inputs:
  hours: {shape: [n], dtype: int64, values: 0..23, domain: values}
  shift: -12..12
examples:
  - {n: 4, shift: -5, hours: [3, 9, 15, 23]}
  - {n: 3, shift: 8, hours: [1, 16, 22]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Five hours before 3 o'clock is 22 o'clock.
    zh: 3 点往前推五个小时是 22 点。
  - en: There are two kinds of remainder. Whose sign does each one take?
    zh: 余数有两种，它们的符号各自跟随谁？
  - en: Use the one that takes the sign of 24.
    zh: 用符号跟随 24 的那一种。
solution: |
  def clock_hours(hours, shift):
      return (hours + shift) % 24
explanation:
  en: |
    `%`, also called `remainder`, takes the sign of the divisor, so these results always lie from
    0 to 23. `fmod` takes the sign of the value that is divided.
  zh: |
    `%`（也叫 `remainder`）的符号跟随除数，所以结果总在 0 到 23 之间。`fmod` 的符号则跟随被除数。

mistakes:
  - misconception: fmod-is-remainder
    code: *bug
    feedback:
      en: |
        `fmod` leaves a negative value negative. `%` wraps it around.
      zh: |
        `fmod` 会让负数仍是负数，`%` 才会把它绕回来。
  - misconception: sign-lost
    code: |
      def clock_hours(hours, shift):
          return (hours + shift).fmod(24).abs()
    feedback:
      en: Two hours before midnight is 22, not 2. The value must wrap around, not bounce back.
      zh: 午夜前两小时是 22 点，不是 2 点。值应该绕一圈回来，而不是反弹回来。
