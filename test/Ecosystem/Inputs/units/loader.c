#include <dlfcn.h>

int main(void) {
  void *library = dlopen("./libadd.so", RTLD_NOW);
  ((void (*)(int))dlsym(library, "add_line"))(12);
  return dlclose(library);
}
