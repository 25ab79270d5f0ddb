version: 1
id: week-1
title: Views
instructions: Work **alone**.
secret: only the teacher knows
exercises:
  - {id: column-view, points: 2}
  - {file: course-1/01-my-first-lesson/my-last-rows.yaml, points: 3}
questions:
  - {topic: strides, points: 1}
due: 2027-03-01 23:59
timezone: Asia/Shanghai
late: {per_day: 10%, days: 3, grace_minutes: 15}
attempts: 3
partial_credit: 50%
backend: engine
seconds: 10
language: en
