/* Wine has no system voice, so Piper speaks there. This lends it Linux's espeak-ng. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

static void copy(FILE *from, FILE *to) {
    for (int byte; (byte = getc(from)) != EOF;) putc(byte, to);
    fclose(from);
    fclose(to);
}

/* A Linux program cannot use Wine's pipes, so the words and their phonemes go by a file. */
int main(int count, char **arguments) {
    LONG (WINAPI *spawn)(char **, int wait) = (void *)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    char file[MAX_PATH];
    char *command[32] = {"/bin/sh", "-c", "said=$(espeak-ng \"$@\" <\"$0\") && echo \"$said\" >\"$0\"", file + 2};
    snprintf(file, sizeof file, "Z:%s/%lu", getenv("ESPEAK_SCRATCH"), GetCurrentProcessId());
    for (int n = 1; n < count && n < 28; n++) command[3 + n] = arguments[n];
    _setmode(0, _O_BINARY);
    _setmode(1, _O_BINARY);
    copy(stdin, fopen(file, "wb"));
    LONG status = spawn(command, TRUE);
    copy(fopen(file, "rb"), stdout);
    remove(file);
    return status;
}
