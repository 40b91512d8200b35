"""The ID3 algorithm. Read `scores` for entropy and gain, and then `grow` for the loop."""
