project('project', 'c', 'fortran')
openmp = dependency('openmp', language: 'fortran')
executable('main', 'app/main.f90', 'src/kinds.f90', 'src/solver.F90', 'src/shifting.f90',
  'src/offset.c', dependencies: openmp)
