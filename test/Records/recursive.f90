! A value may come from within the variable that it replaces, and no depth of
! data needs a deep stack.

! RUN: spruce -O0 -fopenmp -I %inputs %s
! RUN: %valgrind --main-stacksize=1000000 --errors-for-leak-kinds=definite ./a.out
! RUN: spruce -O2 -I %inputs %s && %valgrind --main-stacksize=1000000 ./a.out

include 'checks.inc'

module links
  implicit none
  integer, parameter :: long = 20000
  integer :: finalized = 0, assigned = 0
  type :: node
    integer :: key = 0
    type(node), allocatable :: next
  end type
  type :: tree
    integer :: key = 0
    type(tree), allocatable :: children(:)
  end type
  type :: counted
  contains
    procedure :: assign
    generic :: assignment(=) => assign
  end type
  type :: item
  end type
  type, extends(item) :: link
    class(item), allocatable :: rest
    type(counted) :: tally
  contains
    final :: drop
  end type
  type :: edge
    type(vertex), pointer :: to => null()
  end type
  type :: vertex
    type(edge), allocatable :: edges(:)
  end type
  type :: ring
    type(ring), pointer :: next => null()
  end type
contains
  subroutine assign(to, from)
    class(counted), intent(inout) :: to
    class(counted), intent(in) :: from
    assigned = assigned + 1
  end subroutine

  subroutine drop(x)
    type(link), intent(inout) :: x
    finalized = finalized + 1
  end subroutine

  subroutine build(head, n)
    type(node), allocatable, intent(out) :: head
    integer, intent(in) :: n
    type(node), allocatable :: fresh
    integer :: i
    do i = 1, n
      allocate (fresh)
      fresh%key = i
      call move_alloc(head, fresh%next)
      call move_alloc(fresh, head)
    end do
  end subroutine

  integer function length(head)
    type(node), intent(in), target :: head
    type(node), pointer :: p
    p => head
    do length = 1, huge(1) - 1
      if (.not. allocated(p%next)) exit
      p => p%next
    end do
  end function
end module

program recursive
  use checks
  use links
  implicit none
  call overlaps()
  call trees()
  call long_lists()
  call long_dynamic_list()
  call rings()
  call finish()
contains
  subroutine overlaps()
    type(node), allocatable :: head
    type(node) :: v
    call build(head, 9)
    head = head%next
    head%next = head%next%next
    call same('drop', [head%key, head%next%key, length(head)], [8, 6, 7])
    call move_alloc(head%next, head)
    call move_alloc(head%next%next, head%next)
    call same('move', [head%key, head%next%key, length(head)], [6, 4, 5])
    head = node(7, head)
    head%next%next = head
    call same('push', [head%key, head%next%next%key, length(head)], [7, 7, 8])
    v%next = v
    v%next%next = v
    v = v%next
    call holds('own value', length(v) == 3)
  end subroutine

  subroutine trees()
    type(tree) :: t
    type(tree), allocatable :: forest(:)
    t%children = [tree(1), tree(2)]
    t%children(1) = t
    t%children = [t%children, t]
    call same('grown', t%children%key, [0, 2, 0])
    t%children = t%children(1)%children
    call same('grandchildren', t%children%key, [1, 2])
    t%children(2)%children = t%children
    forest = [t, t]
    forest = forest(2)%children(2)
    forest(1:2) = forest(1)%children
    t = t%children(2)
    call same('subtree', [t%key, t%children%key, forest%key], [2, 1, 2, 1, 2])
  end subroutine

  subroutine long_lists()
    type(node), allocatable :: head, copy, both(:)
    type(node) :: local
    call build(head, long)
    local = head
    allocate (copy, source=head)
    both = [head, copy]
    both = cshift(both, 1)
    where (both%key > 0) both = both(2:1:-1)
    call same('long', [length(local), length(copy), length(both(2))], [long, long, long])
    !$omp parallel private(local) num_threads(1)
    call holds('long PRIVATE', length(local) == long)
    !$omp end parallel
    call build(head, 1)
    copy = head
  end subroutine

  subroutine long_dynamic_list()
    class(item), allocatable :: head, copy
    type(link), allocatable :: fresh
    integer :: i
    do i = 1, long
      allocate (fresh)
      call move_alloc(head, fresh%rest)
      call move_alloc(fresh, head)
    end do
    copy = head
    deallocate (head)
    call same('long, with user code', [assigned, finalized], [long, long])
  end subroutine

  subroutine rings()
    type(ring), pointer :: r
    type(vertex), pointer :: v
    allocate (v)
    v%edges = [edge(v)]
    deallocate (v%edges(1)%to)
    allocate (r)
    r%next => r
    deallocate (r%next)
  end subroutine
end program
