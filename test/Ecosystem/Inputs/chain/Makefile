FFLAGS = -O2
VPATH = src:app

main: main.o bystander.o quiet.o middle.o base.o
	$(FC) $^ -o $@

%.o: %.f90
	$(FC) $(FFLAGS) -c $<
%.mod: %.o
	@true

middle.o quiet.o: base.mod
bystander.o: quiet.mod
main.o: middle.mod bystander.mod
