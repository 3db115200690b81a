# The settings of `ssdlab serve`: each of its flags is a key here. See ssdlab(1).
data: /var/lib/ssdlab

# For benches on other machines, listen on 0.0.0.0:8440 and set up TLS.
listen: 127.0.0.1:8440
# The user ssdlab must be able to read both files.
#tls-certificate: /etc/ssdlab/lab.pem
#tls-key: /etc/ssdlab/lab.key

# The least preparation that makes a run standard.
#policy-fills: 1
#policy-trim: true
#policy-pause: 15m

# Told of finished and failed runs, and of lost benches.
#webhook: https://chat.example/hooks/ssdlab
