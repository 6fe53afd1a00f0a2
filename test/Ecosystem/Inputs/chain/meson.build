project('chain', 'fortran')
executable('main', 'app/main.f90', 'src/base.f90', 'src/middle.f90', 'src/quiet.f90',
  'src/bystander.f90')
