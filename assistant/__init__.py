"""The app: command line, conversation, camera, hearing and speech."""
