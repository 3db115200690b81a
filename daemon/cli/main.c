#include "daemon/cli/version.h"
#include "daemon/http/serve.h"
#include "proto/text.h"

int main(int count, char *words[])
{
    if (count > 1 && text_equal(words[1], "serve"))
        return http_serve_command(count - 2, words + 2);
    version_print();
    return 2;
}
