"""The camera, microphone, speaker, voice, screen reader and keys, most in helper processes."""
