% Octave's own tests of its matrix classes, factorisations and linear-algebra functions.
tests = __octave_config_info__ ("octtestsdir");
files = [glob(fullfile (tests, "liboctave", "array", "{d,f,C,fC}Matrix.cc-tst"));
         glob(fullfile (tests, "libinterp", "corefcn",
                        "{chol,det,dot,eig,inv,lu,pinv,qr,schur,sqrtm,svd,sylvester}.cc-tst"));
         glob(fullfile (fileparts (which ("expm")), "*.m"))];
totals = [0, 0];
for file = files'
  rand ("state", 1);
  randn ("state", 1);
  evalc ("[passed, all] = test (file{1}, 'quiet', 'octave.log');");
  printf ("%s: %d of %d\n", regexprep (file{1}, ".*/", ""), passed, all);
  totals += [passed, all];
endfor
assert (totals(1) > 0);
printf ("%d of %d passed\n", totals);
