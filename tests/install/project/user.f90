! A user's Fortran program, which knows nothing of blasmux.
program user
  implicit none
  double precision :: a(2, 2) = reshape([1, 2, 3, 4], [2, 2]), c(2, 2)
  complex(kind(1d0)) :: z(1) = (3d0, 4d0), square
  complex(kind(1d0)), external :: zdotc
  call dgemm('N', 'N', 2, 2, 2, 1d0, a, 2, a, 2, 0d0, c, 2)
  square = zdotc(1, z, 1, z, 1)
  print '(5(I0, 1X), A)', nint(c), nint(real(square)), 'from Fortran'
end program user
