// Calls a library and closes it, several times. Fails if memory stays behind.

#include <dlfcn.h>

int megabytesInUse(void);

int main(void) {
  for (int round = 0; round < 4; ++round) {
    void *library = dlopen("./library.so", RTLD_NOW);
    if (!library)
      return 1;
    void (*scratch)(int) = (void (*)(int))dlsym(library, "scratch");
    scratch(10);
    if (megabytesInUse() < 10)
      return 2;
    dlclose(library);
    if (megabytesInUse() != 0)
      return 3;
  }
}
