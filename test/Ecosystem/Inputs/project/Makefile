# As written for gfortran.
FFLAGS = -O3 -std=f2018 -Wall -Wextra -Wimplicit-interface -ffree-line-length-none -fbacktrace -fopenmp
VPATH = src:app

main: main.o solver.o shifting.o kinds.o offset.o
	$(FC) $(FFLAGS) -static-libgfortran $^ -o $@

%.o: %.f90
	$(FC) $(FFLAGS) -c $<
%.o: %.F90
	$(FC) $(FFLAGS) -c $<

main.o shifting.o: solver.o
solver.o: kinds.o
