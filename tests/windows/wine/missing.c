/* Two parts of Windows 10 that Wine 8 lacks. */
#include <windows.h>
#include <ntsecapi.h>

/* Every wheel that is written in Rust imports this from bcryptprimitives.dll. */
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return RtlGenRandom(data, (ULONG)size);
}

/* Qt asks Windows.UI.ViewManagement.UISettings for the accent colour, and aborts without it.
   The class and its factory each have IInspectable's six methods, and one of their own. */
typedef struct { void **methods; } Object;

static HRESULT WINAPI query(Object *self, REFIID kind, Object **found) { *found = self; return S_OK; }
static ULONG WINAPI count(Object *self) { return 1; }
static HRESULT WINAPI absent(void) { return E_NOTIMPL; }

static HRESULT WINAPI colour(Object *self, int kind, BYTE argb[4]) {
    const int background = 0, foreground = 1;
    memcpy(argb, kind == background ? "\xff\xff\xff\xff" : kind == foreground ? "\xff\0\0\0" : "\xff\0\x78\xd7", 4);
    return S_OK;
}
static Object settings = {(void *[]){query, count, count, absent, absent, absent, colour}};

static HRESULT WINAPI activate(Object *self, Object **made) { *made = &settings; return S_OK; }
static Object factory = {(void *[]){query, count, count, absent, absent, absent, activate}};

__declspec(dllexport) HRESULT WINAPI DllGetActivationFactory(void *name, Object **made) {
    *made = &factory;
    return S_OK;
}
