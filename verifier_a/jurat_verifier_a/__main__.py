from jurat_verifier_a.service.server import main

main()
