/* The project's only C++, because Boost.Math has no C interface to its distributions. */
#include "daemon/stats/distributions.h"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

using namespace boost::math;
using namespace boost::math::policies;

/* An exception could not pass through the C that calls this. */
using quiet = policy<domain_error<ignore_error>, pole_error<ignore_error>,
                     overflow_error<ignore_error>, policies::evaluation_error<ignore_error>,
                     policies::rounding_error<ignore_error>, promote_double<false>>;
using student = students_t_distribution<double, quiet>;

double student_tails(double t, double freedom)
{
    return 2 * cdf(complement(student(freedom), fabs(t)));
}

double student_critical(double chance, double freedom)
{
    return quantile(complement(student(freedom), chance / 2));
}

double normal_critical(double chance)
{
    return quantile(complement(normal_distribution<double, quiet>(), chance / 2));
}
