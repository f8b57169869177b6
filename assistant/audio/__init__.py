"""The voice, the loudspeaker and the microphone."""
