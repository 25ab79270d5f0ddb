"""Homework as people see it: feedback pages, the class report and the files that hold them."""
