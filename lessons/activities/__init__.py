"""What a learner does, in any host: a request in, a reply out.

`requests.respond` is the way in. Each activity is a module with a class for each of its requests,
and the module of the same name in visual/web/cards draws its replies.
"""
