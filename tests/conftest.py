import os

# A crash must fail its test, and not pass for a clean error.
os.environ["PROBWORK_DEBUG"] = "1"
