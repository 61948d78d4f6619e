package org.blasmux;

/** A complex scalar. Single-precision routines round it to {@code float}. */
public final class Complex {
    /** 0 + 0i. */
    public static final Complex ZERO = new Complex(0, 0);
    /** 1 + 0i. */
    public static final Complex ONE = new Complex(1, 0);

    private final double real;
    private final double imaginary;

    /** Makes {@code real + imaginary * i}. */
    public Complex(double real, double imaginary) {
        this.real = real;
        this.imaginary = imaginary;
    }

    /** The real part. */
    public double real() {
        return real;
    }

    /** The imaginary part. */
    public double imaginary() {
        return imaginary;
    }

    /** Compares each part as {@link Double#equals} does. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Complex
                && Double.compare(real, ((Complex) other).real) == 0
                && Double.compare(imaginary, ((Complex) other).imaginary) == 0;
    }

    @Override
    public int hashCode() {
        return 31 * Double.hashCode(real) + Double.hashCode(imaginary);
    }

    @Override
    public String toString() {
        return "(" + real + ", " + imaginary + ")";
    }
}
