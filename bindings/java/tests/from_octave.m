% Uses the jar as MATLAB's users would. Java gets copies of Octave's matrices, so results come back
% as values or through direct buffers.
javaaddpath(getenv('JAR'));
blas = javaMethod('getInstance', 'org.blasmux.Blas');
assert(blas.ddot(3, [1 2 3], 1, [4 5 6], 1), 32);

bytes = javaMethod('allocateDirect', 'java.nio.ByteBuffer', 16);
bytes.order(javaMethod('nativeOrder', 'java.nio.ByteOrder'));
bytes.putDouble(0, 1);
bytes.putDouble(8, 2);
blas.dscal(2, 3, bytes.asDoubleBuffer(), 1);
assert([bytes.getDouble(0), bytes.getDouble(8)], [3 6]);

assert([1 3; 2 4] ^ 2, [7 15; 10 22]);
assert(javaMethod('lastCall', 'org.blasmux.Blasmux').get().routine, 'dscal');
