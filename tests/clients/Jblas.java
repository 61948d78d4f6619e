import org.jblas.ComplexDoubleMatrix;
import org.jblas.Decompose;
import org.jblas.DoubleMatrix;
import org.jblas.Eigen;
import org.jblas.NativeBlas;
import org.jblas.Singular;
import org.jblas.Solve;

/** Products and factorisations in jblas, whose own error handler must still throw. */
final class Jblas {
    private static void show(String name, double value) {
        System.out.printf("%s %.9g%n", name, value);
    }

    public static void main(String[] arguments) {
        org.jblas.util.Random.seed(1);
        DoubleMatrix a = DoubleMatrix.randn(150, 150);
        DoubleMatrix s = a.transpose().mmul(a).add(DoubleMatrix.eye(150));
        ComplexDoubleMatrix z = new ComplexDoubleMatrix(a, s);
        show("product", s.norm1());
        show("complex", z.mmul(z).real().norm1());
        show("solve", Solve.solve(s, a).norm1());
        show("cholesky", Decompose.cholesky(s).norm1());
        show("qr", Decompose.qr(a).r.norm1());
        show("eigenvalues", Eigen.symmetricEigenvalues(s).norm2());
        show("svd", Singular.fullSVD(a)[1].norm1());
        try {
            NativeBlas.dgemm('N', 'N', 2, 2, -1, 1, a.data, 0, 2, a.data, 0, 2, 0, s.data, 0, 2);
            System.out.println("a bad argument returns");
        } catch (IllegalArgumentException error) {
            System.out.println(error.getMessage());
        }
    }
}
